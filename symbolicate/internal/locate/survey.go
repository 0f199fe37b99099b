package locate

import (
	"context"
	"errors"
	"sync"
	"syscall"

	"tokay/internal/crash"
	"tokay/symbolicate/internal/formats"
	"tokay/symbolicate/internal/macho"
	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/packing"
)

// survey is a look at one file on disk, or at each member if it is an archive.
type survey struct {
	unpack    bool // look at only the compressed ones, instead of only the others
	sightings []sighting
	hasPacked bool  // a compressed one was passed over
	damage    error // of an archive, or a bug that stopped the survey
}

// sighting has no infos if the file is of no known format, or was not read.
type sighting struct {
	path  string
	infos []object.Info
}

var headBuffers = sync.Pool{New: func() any { return new([headSize]byte) }}

// surveyAll fails only if ctx ends.
func surveyAll(ctx context.Context, paths []string, unpack bool) ([]survey, error) {
	surveys := make([]survey, len(paths))
	err := object.Parallel(ctx, len(paths), func(i int) error {
		buffer := headBuffers.Get().(*[headSize]byte)
		defer headBuffers.Put(buffer)
		surveys[i].unpack = unpack
		// A file that cannot be read stays listed by name; whoever wants it learns why.
		if err := object.Guard(func() error { return surveys[i].file(ctx, paths[i], buffer[:]) }); err != nil {
			surveys[i].note(paths[i], nil)
			surveys[i].noteFailure(err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return surveys, nil
}

func (v *survey) note(path string, infos []object.Info) {
	v.sightings = append(v.sightings, sighting{path, infos})
}

// notedFromPath spares reading a symbol store, whose paths spell its files' IDs.
func (v *survey) notedFromPath(path string) bool {
	id := idInStorePath(path)
	if id != "" && !v.unpack {
		v.note(path, []object.Info{{ID: id}})
	}
	return id != ""
}

// notedFromHead settles most of a folder's files in three system calls. An os.File takes
// twice as many, for its size and for the poller, and is left to the rest and to any error.
func (v *survey) notedFromHead(path string, buffer []byte) bool {
	descriptor, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	count, err := syscall.Read(descriptor, buffer)
	_ = syscall.Close(descriptor) // nothing was written
	if err != nil || IsArchive(buffer[:count]) || packing.IsPacked(buffer[:count]) {
		return false
	}
	infos, enough := formats.Glance(buffer[:count])
	if enough {
		v.note(path, infos)
	}
	return enough
}

func (v *survey) file(ctx context.Context, path string, buffer []byte) error {
	if v.notedFromPath(path) || !v.unpack && v.notedFromHead(path, buffer) {
		return nil
	}
	s, err := openRegular(path)
	if err != nil {
		return err
	}
	defer s.file.Close()
	head, err := s.head(buffer)
	switch {
	case err != nil:
		return err
	case IsArchive(head):
		v.archive(ctx, path, s, buffer)
	case macho.IsCache(head):
		v.sharedCache(path, s)
	default:
		v.content(ctx, path, s, head)
	}
	return nil
}

func (v *survey) archive(ctx context.Context, path string, archive *stored, buffer []byte) {
	members, err := archive.members()
	v.damage = err
	for _, member := range members {
		path := path + memberMark + memberName(member)
		if member.UncompressedSize64 == 0 || ctx.Err() != nil || v.notedFromPath(path) {
			continue
		}
		var head []byte
		s, err := archive.member(archive.rangeOf(member))
		if err == nil && !s.deflated {
			head, err = s.head(buffer)
		}
		if err != nil {
			v.note(path, nil)
			continue
		}
		v.content(ctx, path, s, head)
	}
}

// content notes a file, with no infos if identifying it fails.
func (v *survey) content(ctx context.Context, path string, s *stored, head []byte) {
	var infos []object.Info
	var failure error
	switch packed := s.packed(head); {
	case packed && v.unpack:
		var whole loaded
		defer whole.release()
		infos, failure = s.identifyPacked(func() ([]byte, error) {
			err := whole.unpack(ctx, s)
			return whole.data, err
		})
	case v.unpack:
		return
	case packed:
		v.hasPacked = true
	default:
		var enough bool
		infos, enough = formats.Glance(head)
		if !enough {
			infos, failure = s.identifyPlain(head)
		}
	}
	v.note(path, infos)
	v.noteFailure(failure)
}

// noteFailure keeps an error that stands for a bug in Tokay, so that the file does not just go unfound.
// It also keeps the refusal of a packed dyld shared cache, whose libraries have no names to be listed under.
func (v *survey) noteFailure(err error) {
	if crash.Find(err) != nil || errors.Is(err, formats.ErrPackedCache) {
		v.damage = err
	}
}
