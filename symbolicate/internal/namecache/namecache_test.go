package namecache

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tokay/internal/seedtest"
	"tokay/model"
	"tokay/symbolicate/internal/object"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// neighbours is a Finder that offers the same files for any search.
type neighbours []object.Source

func (n neighbours) Find(string, string) iter.Seq[object.Source] { return slices.Values(n) }

// A scene is a cache and a made-up symbol file, whose reader settles for a neighbour called "fits".
type scene struct {
	cache    Cache
	file     object.Source
	info     object.Info
	problems []string
	err      error
}

var fitting = object.Source{Path: "fits", Stamp: "1"}

func newScene(t *testing.T) *scene {
	return &scene{
		cache: Cache{Dir: t.TempDir(), Limit: 1 << 20, SmallestFile: 4, Program: "first"},
		file:  object.Source{Path: "libshop.so", Data: []byte("data"), Stamp: "1", Finder: neighbours{fitting}},
		info:  object.Info{ID: "0123456789ABCDEF0123456789ABCDEF0", Detail: object.DebugInfo},
	}
}

func (s *scene) read(file object.Source, addresses []uint64) (object.Answer, error) {
	for neighbour := range file.Finder.Find("shop.dwo", "") {
		if neighbour.Path == "fits" {
			break
		}
	}
	answer := object.Answer{Locations: make([]model.Location, len(addresses)), Symbols: 7, Problems: s.problems}
	for i, address := range addresses {
		answer.Locations[i].Address = address
		if address%2 == 0 {
			continue
		}
		outer := model.Call{Name: "pay()", RawName: "_Z3payv", File: "shop.cpp", Line: int32(address)}
		inner := model.Call{Name: fmt.Sprint("add", address), Defined: model.Definition{File: "sum.h", Line: 2, Column: 3, Start: 4}}
		answer.Locations[i] = model.Location{Address: address, HasFunc: true, FuncStart: 1, FuncSize: 500, Calls: []model.Call{outer, inner}}
		answer.SetNote(i, object.Note{EndIsGuessed: address == 3, InlinedName: "pay"})
	}
	return answer, s.err
}

// ask holds the cache's answer against the reader's, and returns the addresses that had to be read.
func (s *scene) ask(t *testing.T, addresses ...uint64) (asked []uint64) {
	t.Helper()
	got, err := s.cache.Lookup(s.file, s.info, addresses, func(file object.Source, missing []uint64) (object.Answer, error) {
		asked = missing
		return s.read(file, missing)
	})
	want, _ := s.read(s.file, addresses)
	if !errors.Is(err, s.err) || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
	return asked
}

func (s *scene) wantRead(t *testing.T, addresses []uint64, want ...uint64) {
	t.Helper()
	if got := s.ask(t, addresses...); !slices.Equal(got, want) {
		t.Errorf("of %v, the file was read for %v, want %v", addresses, got, want)
	}
}

func (s *scene) path() string { return s.cache.pathOf(s.file, s.info) }

func TestMain(m *testing.M) {
	seedtest.FixSeed()
	os.Exit(m.Run())
}

func TestOnlyNewAddressesAreRead(t *testing.T) {
	s := newScene(t)
	s.wantRead(t, []uint64{2, 3, 9}, 2, 3, 9)
	s.wantRead(t, []uint64{2, 3, 9})
	s.wantRead(t, []uint64{1, 3, 5}, 1, 5)
	s.wantRead(t, []uint64{1, 2, 9})
}

func TestAnyChangeOutdatesAnEntry(t *testing.T) {
	for name, change := range map[string]func(*scene){
		"program":           func(s *scene) { s.cache.Program = "second" },
		"file":              func(s *scene) { s.file.Stamp = "2" },
		"path":              func(s *scene) { s.file.Path = "better/libshop.so" },
		"slice":             func(s *scene) { s.info.Slice = 1 },
		"neighbour changed": func(s *scene) { s.file.Finder = neighbours{{Path: "fits", Stamp: "2"}} },
		"neighbour gone":    func(s *scene) { s.file.Finder = neighbours{} },
		"nearer neighbour":  func(s *scene) { s.file.Finder = neighbours{{Path: "near", Stamp: "1"}, fitting} },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.ask(t, 1, 3)
			change(s)
			s.wantRead(t, []uint64{1}, 1)
			s.wantRead(t, []uint64{1, 3}, 3)
		})
	}
}

func TestANeighbourThatArrivesCountsUnlessTheReaderHadSettled(t *testing.T) {
	s := newScene(t)
	s.file.Finder = neighbours{}
	s.ask(t, 1)
	s.file.Finder = neighbours{fitting}
	s.wantRead(t, []uint64{1}, 1)
	s.file.Finder = neighbours{fitting, {Path: "far", Stamp: "1"}}
	s.wantRead(t, []uint64{1})
}

func TestWhatIsNotKept(t *testing.T) {
	for name, change := range map[string]func(*scene){
		"small file":      func(s *scene) { s.file.Data = nil },
		"symbol table":    func(s *scene) { s.info.Detail = object.SymbolTable },
		"new file":        func(s *scene) { s.file.Stamp = "" },
		"new neighbour":   func(s *scene) { s.file.Finder = neighbours{{Path: "fits"}} },
		"unknown program": func(s *scene) { s.cache.Program = "" },
		"problem":         func(s *scene) { s.problems = []string{"A file is missing."} },
		"error":           func(s *scene) { s.err = object.ErrChanged },
		"past the limit":  func(s *scene) { s.cache.Limit = 50 },
		"blocked folder":  func(s *scene) { must(0, os.WriteFile(s.cache.root(), nil, 0o666)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			change(s)
			s.ask(t, 1)
			s.wantRead(t, []uint64{1}, 1)
			if size, _ := s.cache.Size(); size != 0 {
				t.Errorf("the cache holds %d bytes", size)
			}
		})
	}
}

func TestADamagedEntryIsReplaced(t *testing.T) {
	s := newScene(t)
	s.ask(t, 1)
	whole := must(os.ReadFile(s.path()))
	for at := range whole {
		flipped := slices.Clone(whole)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{whole[:at], flipped} {
			must(0, os.WriteFile(s.path(), damaged, 0o666))
			s.wantRead(t, []uint64{1}, 1)
		}
	}
	s.wantRead(t, []uint64{1})
}

func TestTheEntryUsedLongestAgoMakesRoom(t *testing.T) {
	s := newScene(t)
	for age, path := range []string{"a", "b"} {
		s.file.Path = path
		s.ask(t, 1)
		then := time.Now().Add(-time.Duration(9-age) * time.Hour)
		must(0, os.Chtimes(s.path(), then, then))
	}
	s.cache.Limit = must(s.cache.Size())
	for _, path := range []string{"a", "c"} {
		s.file.Path = path
		s.ask(t, 1)
	}
	if size := must(s.cache.Size()); size != s.cache.Limit {
		t.Errorf("the cache holds %d bytes, and its limit is %d", size, s.cache.Limit)
	}
	s.file.Path = "a"
	s.wantRead(t, []uint64{1})
	s.file.Path = "b"
	s.wantRead(t, []uint64{1}, 1)
}

// The cache has no state but its folder, so goroutines stand in for processes.
func TestWritersAndClearingDoNotDisturbEachOther(t *testing.T) {
	s := newScene(t)
	var writers sync.WaitGroup
	for writer := range uint64(4) {
		writers.Go(func() {
			for round := range uint64(30) {
				s.ask(t, writer, 10+round)
				if writer == 0 && round%5 == 0 {
					_ = s.cache.Clear() // It may miss a draft.
				}
			}
		})
	}
	writers.Wait()
}

func TestVersion1Opens(t *testing.T) {
	s := newScene(t)
	s.cache.Dir = filepath.Join(t.TempDir(), "cache")
	must(0, os.CopyFS(s.cache.Dir, os.DirFS("testdata")))
	s.wantRead(t, []uint64{2, 3, 300, 301})
}

func encoded(e entry) []byte {
	var data bytes.Buffer
	must(0, encode(e).writeTo(&data, key{}))
	return data.Bytes()
}

// The values are made by reflection, so this fails when the model gains a field that is not stored.
func TestEveryFieldIsStored(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		byAddress := func(l model.Location) uint64 { return l.Address }
		e := entry{references: map[reference]bool{}}
		e.Locations = rapid.SliceOfNDistinct(rapid.Make[model.Location](), 0, 3, byAddress).Draw(t, "locations")
		slices.SortFunc(e.Locations, func(a, b model.Location) int { return cmp.Compare(a.Address, b.Address) })
		for i := range e.Locations {
			e.SetNote(i, rapid.Make[object.Note]().Draw(t, "note"))
		}
		if got := decode(encoded(e), key{}); fmt.Sprint(got) != fmt.Sprint(e) {
			t.Fatalf("got %v, want %v", got, e)
		}
	})
}

func FuzzDecode(f *testing.F) {
	head := append([]byte(magic), make([]byte, len(key{}))...)
	answer, _ := new(scene).read(object.Source{Finder: neighbours{}}, []uint64{1, 2})
	seed := encoded(entry{answer, map[reference]bool{{path: "a"}: true}})
	f.Add(seed[len(head) : len(seed)-checksumSize])
	f.Fuzz(func(t *testing.T, body []byte) {
		data := slices.Concat(head, body)
		e := decode(binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), key{})
		if again := decode(encoded(e), key{}); len(e.Locations) > 0 && !reflect.DeepEqual(again, e) {
			t.Errorf("%v came back as %v", e, again)
		}
	})
}
