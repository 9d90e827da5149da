package memo

import "sync"

// maxEntries bounds a Table. A full one is emptied, so that results which are used once cannot keep the others out.
const maxEntries = 4096

// Table has the results of computations, by what was computed and by its inputs.
// The zero value is empty. It is safe for concurrent use.
type Table[Of comparable, Result any] struct {
	lock    sync.RWMutex
	results map[entry[Of]]Result
}

type entry[Of comparable] struct {
	of     Of
	inputs string
}

// Get returns a result, if it is still there.
func (t *Table[Of, Result]) Get(of Of, inputs Key) (Result, bool) {
	t.lock.RLock()
	defer t.lock.RUnlock()
	result, found := t.results[entry[Of]{of, string(inputs)}]
	return result, found
}

// Put keeps a result, which must be small and must never change.
func (t *Table[Of, Result]) Put(of Of, inputs Key, result Result) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.results == nil || len(t.results) >= maxEntries {
		t.results = map[entry[Of]]Result{}
	}
	t.results[entry[Of]{of, string(inputs)}] = result
}
