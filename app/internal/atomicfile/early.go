package atomicfile

import (
	"os"

	"tokay/internal/crash"
)

// earlySyncBytes is how much may be written before the disk is set to work on it.
const earlySyncBytes = 8 << 20

// earlySyncer keeps the disk busy while a large file is being written, so that the
// final sync has little left to wait for.
type earlySyncer struct {
	file     *os.File
	unsynced int
	running  chan error // nil unless a sync has been started and not yet heard from
}

func (s *earlySyncer) Write(p []byte) (int, error) {
	if s.unsynced >= earlySyncBytes && (s.running == nil || len(s.running) > 0) {
		if err := s.wait(); err != nil {
			return 0, err
		}
		done := make(chan error, 1)
		s.unsynced = 0
		s.running = done
		go func() { done <- crash.Catch(s.file.Sync) }()
	}
	s.unsynced += len(p)
	return s.file.Write(p)
}

// wait returns the error of the running sync, which the system may not report a second time.
func (s *earlySyncer) wait() error {
	if s.running == nil {
		return nil
	}
	err := <-s.running
	s.running = nil
	return err
}
