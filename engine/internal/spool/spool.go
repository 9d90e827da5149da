package spool

import (
	"os"
	"slices"
	"sync"

	"github.com/tfexpand/tfexpand/engine/internal/folder"
)

// Spool keeps the first files in memory, and the rest in one temporary file that only its owner can read.
// Whatever it cannot write there stays in memory too. It is safe for concurrent use.
type Spool struct {
	lock sync.Mutex
	// room is how many more bytes may stay in memory.
	room int
	// file is nil until it is needed, and end is its length.
	file *os.File
	end  int64
	// named says that the file has yet to be removed.
	named bool
}

// New returns a Spool that keeps so many bytes in memory.
func New(room int) *Spool { return &Spool{room: room} }

// Held is the changes to one folder.
type Held struct {
	changes []folder.Change
	// parts has the Data that was taken out of them. It lies in the file from start on, and has this size in all.
	parts []part
	file  *os.File
	start int64
	size  int
}

// part is the size of the Data of the change at an index.
type part struct{ index, size int }

// Hold takes over a folder's changes. Those for which stays is true never leave memory.
func (s *Spool) Hold(changes []folder.Change, stays func(name string) bool) Held {
	held := Held{changes: slices.Clone(changes)}
	for i, change := range changes {
		if !stays(change.Name) {
			held.parts, held.size = append(held.parts, part{i, len(change.Data)}), held.size+len(change.Data)
		}
	}
	if held.file, held.start = s.reserve(held.size); held.file == nil {
		return Held{changes: changes}
	}
	data := make([]byte, 0, held.size)
	for _, p := range held.parts {
		data, held.changes[p.index].Data = append(data, changes[p.index].Data...), nil
	}
	if _, err := held.file.WriteAt(data, held.start); err != nil {
		return Held{changes: changes}
	}
	return held
}

// reserve finds a place in the file. The file is nil if the bytes are to stay in memory.
func (s *Spool) reserve(size int) (file *os.File, start int64) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if size <= s.room {
		s.room -= size
		return nil, 0
	}
	if s.file == nil {
		file, err := os.CreateTemp("", "tfexpand-")
		if err != nil {
			return nil, 0
		}
		// Without a name, it goes with the process even after a kill. Windows cannot remove an open file.
		s.file, s.named = file, os.Remove(file.Name()) != nil
	}
	start, s.end = s.end, s.end+int64(size)
	return s.file, start
}

// Close ends the use of all that it holds.
func (s *Spool) Close() {
	if s.file == nil {
		return
	}
	if _ = s.file.Close(); s.named {
		_ = os.Remove(s.file.Name())
	}
}

// IsEmpty reports whether there are no changes.
func (h Held) IsEmpty() bool { return len(h.changes) == 0 }

// Changes returns the changes as they were given.
func (h Held) Changes() ([]folder.Change, error) {
	if h.file == nil {
		return h.changes, nil
	}
	data := make([]byte, h.size)
	if _, err := h.file.ReadAt(data, h.start); err != nil {
		return nil, err
	}
	changes := slices.Clone(h.changes)
	for _, p := range h.parts {
		changes[p.index].Data, data = data[:p.size], data[p.size:]
	}
	return changes, nil
}
