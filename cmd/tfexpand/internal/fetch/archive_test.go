package fetch

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
)

func TestHashIsThatOfTheFiles(t *testing.T) {
	s := newServer(t)
	p := newProject(t, s)
	s.serve("/a.zip", zipOf(entry{name: `m\main.tf`, content: "a"}, entry{"m/same.tf", "../m/main.tf", tar.TypeSymlink}))
	s.serve("/a", tarGzip(entry{"./", "", tar.TypeDir}, entry{"./empty/", "", tar.TypeDir}, entry{name: "./.git/config"},
		entry{name: "./m/main.tf", content: "a"}, entry{"m/same.tf", "m/main.tf", tar.TypeLink}))
	if zipped, tarred := p.get(s.URL+"/a.zip//m", "", "same.tf", "a"), p.get(s.URL+"/a//m?archive=tgz", "", "same.tf", "a"); zipped.Files.Hash != tarred.Files.Hash {
		t.Errorf("the hashes of %v and %v differ", zipped.Files.Names, tarred.Files.Names)
	}
}

func TestRepublishedFilesNeedAnUpgrade(t *testing.T) {
	s := newServer(t)
	p := newProject(t, s)
	var release atomic.Int32
	s.HandleFunc("/a.zip", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(zipOf(entry{name: "main.tf", content: fmt.Sprint(release.Load())}))
	})
	pkg := p.get(s.URL+"/a.zip", "", "main.tf", "0")
	if err := os.WriteFile(filepath.Join(pkg.Path, "main.tf"), []byte("edited"), 0o666); err != nil {
		t.Fatal(err)
	}
	p.get(s.URL+"/a.zip", "", "main.tf", "0")
	release.Add(1)
	p.deleteCache()
	p.refuse(s.URL+"/a.zip", "", "not those that tfexpand.lock pins")
	p.upgrade = true
	p.get(s.URL+"/a.zip", "", "main.tf", "1")
}

func TestArchivesThatAreRefused(t *testing.T) {
	s := newServer(t)
	p := newProject(t, s)
	const outside, tooLarge = "leads out of the package", "larger than the limit of 512 MiB"
	var hugeTar, hugeZip bytes.Buffer
	_ = tar.NewWriter(&hugeTar).WriteHeader(&tar.Header{Name: "a", Size: maxSize + 1})
	w := zip.NewWriter(&hugeZip)
	_, _ = w.CreateRaw(&zip.FileHeader{Name: "a", UncompressedSize64: maxSize + 1})
	_ = w.Close()
	for name, test := range map[string]struct {
		data []byte
		want string
	}{
		"up.tgz":           {tarGzip(entry{name: "a"}, entry{name: "m/../../../../up"}), outside},
		"up.zip":           {zipOf(entry{name: `..\..\..\up`}), outside},
		"absolute.tgz":     {tarGzip(entry{name: filepath.ToSlash(filepath.Join("/", p.dir, "up"))}), outside},
		"link.tgz":         {tarGzip(entry{"m/link", "../..", tar.TypeSymlink}), outside},
		"link.zip":         {zipOf(entry{"link", "/", tar.TypeSymlink}), outside},
		"two-links.tgz":    {tarGzip(entry{"m/top", "..", tar.TypeSymlink}, entry{"link", "m/top/..", tar.TypeSymlink}), outside},
		"hard-link.tgz":    {tarGzip(entry{"m/link", "../up", tar.TypeLink}), outside},
		"through-link.tgz": {tarGzip(entry{"link", "../../..", tar.TypeSymlink}, entry{name: "link/up"}), "link"},
		"pipe.tgz":         {tarGzip(entry{"main.tf", "", tar.TypeFifo}), "not a file"},
		"huge.tar":         {hugeTar.Bytes(), tooLarge},
		"huge.zip":         {hugeZip.Bytes(), tooLarge},
		"short.tgz":        {tarGzip(entry{name: "a"}, entry{name: "b"})[:40], "unexpected EOF"},
		"page.zip":         {[]byte("<html>"), "not a valid zip"},
		"page":             {[]byte("<html>"), "not that of an archive"},
		"a.tar.xz":         {nil, "must be one of"},
	} {
		s.serve("/"+name, test.data)
		p.refuse(s.URL+"/"+name+"?signature="+secret, "", test.want)
	}
	s.HandleFunc("/long.zip", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(maxSize+1))
	})
	p.refuse(s.URL+"/long.zip", "", tooLarge)
	p.refuse(s.URL+"/a.zip?checksum=md5:00", "", "does not read a checksum")

	if err := (&draft{members: maxFiles}).add(member{name: "a", mode: fs.ModeDir}); !errors.Is(err, errTooLarge) {
		t.Errorf("one member too many gives %v", err)
	}
}
