package fetch

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/source"
)

// formats have the reader of each kind of archive, by the end of its name.
var formats = map[string]func(d *draft, file *io.SectionReader) error{
	"zip": unzip, "tar.gz": untarGzip, "tgz": untarGzip, "tar.bz2": untarBzip2, "tbz2": untarBzip2,
	"tar": func(d *draft, file *io.SectionReader) error { return untar(d, file) },
}

// archiveFormat returns the format that an address shows, or "".
func archiveFormat(u url.URL) string {
	known := append(lists.Keys(formats), "tar.xz", "txz")
	return cmp.Or(u.Query().Get("archive"), lists.Find(known, func(format string) bool { return strings.HasSuffix(u.Path, "."+format) }))
}

func fetchArchive(ctx context.Context, d *draft, w *web, u url.URL) error {
	unpack := formats[archiveFormat(u)]
	switch {
	case unpack == nil:
		return fmt.Errorf("an archive must be one of %s", strings.Join(lists.Keys(formats), ", "))
	case u.Query().Has("checksum"):
		return fmt.Errorf("tfexpand does not read a checksum in an address. Remove it: %s has a hash of the files", source.LockFile)
	}
	// The rest of the query may be signed, and so stays as it is.
	u.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool { return strings.HasPrefix(pair, "archive=") }), "&")
	response, err := w.get(ctx, &u, "")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.ContentLength > maxSize {
		return errTooLarge
	}
	file, err := os.CreateTemp(d.scratch, "archive")
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := io.Copy(file, io.LimitReader(response.Body, maxSize+1))
	switch {
	case err != nil:
		return w.failure(&u, err)
	case size > maxSize:
		return errTooLarge
	}
	return unpack(d, io.NewSectionReader(file, 0, size))
}

func unzip(d *draft, file *io.SectionReader) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return err
	}
	for _, f := range archive.File {
		content, err := f.Open()
		if err != nil {
			return err
		}
		// Some programs on Windows write backslashes. The reader fails a member that is longer than it says.
		m := member{name: strings.ReplaceAll(f.Name, `\`, "/"), mode: f.Mode(), size: int64(f.UncompressedSize64), content: content}
		if strings.HasSuffix(m.name, "/") {
			m.mode = fs.ModeDir
		}
		if err := errors.Join(d.add(m), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func untarBzip2(d *draft, file *io.SectionReader) error { return untar(d, bzip2.NewReader(file)) }

func untarGzip(d *draft, file *io.SectionReader) error {
	plain, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	return untar(d, plain)
}

func untar(d *draft, file io.Reader) error {
	for archive := tar.NewReader(file); ; {
		h, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		m := member{name: h.Name, mode: h.FileInfo().Mode(), size: h.Size, content: archive}
		switch h.Typeflag {
		case tar.TypeXGlobalHeader:
			m = member{mode: fs.ModeDir, size: h.Size}
		case tar.TypeLink:
			// A hard link names its file from the top of the archive, and reads the same as a symbolic one.
			if !path.IsAbs(h.Linkname) {
				h.Linkname = strings.Repeat("../", strings.Count(path.Clean(h.Name), "/")) + h.Linkname
			}
			fallthrough
		case tar.TypeSymlink:
			m = member{name: h.Name, mode: fs.ModeSymlink, size: int64(len(h.Linkname)), content: strings.NewReader(h.Linkname)}
		}
		if err := d.add(m); err != nil {
			return err
		}
	}
}
