package crash

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

func writeToNilMap() {
	var counts map[string]int
	counts["a"]++ //nolint:staticcheck // The panic is what the tests need.
}

func TestCatchPassesAnErrorThrough(t *testing.T) {
	err := Catch(func() error { return io.EOF })
	if !errors.Is(err, io.EOF) || Find(err) != nil {
		t.Errorf("got %v, want io.EOF and no crash", err)
	}
}

func TestCatchReportsWhereAPanicBegan(t *testing.T) {
	err := Catch(func() error {
		writeToNilMap()
		return nil
	})
	found := Find(fmt.Errorf("wrapped: %w", err))
	if found == nil {
		t.Fatalf("got %v, want a crash", err)
	}
	if found.Error() != "internal error in Tokay: assignment to entry in nil map" {
		t.Errorf("the message is %q", found.Error())
	}
	if !strings.Contains(found.Report(), "writeToNilMap") {
		t.Errorf("the report does not name the function that panicked:\n%s", found.Report())
	}
}

func TestAGroupPassesAPanicToItsWaiterWithTheFirstStack(t *testing.T) {
	var finished atomic.Bool
	err := Catch(func() error {
		var group Group
		group.Go(writeToNilMap)
		group.Go(func() { finished.Store(true) })
		group.Wait()
		return nil
	})
	found := Find(err)
	if found == nil || !strings.Contains(found.Stack, "writeToNilMap") {
		t.Fatalf("got %v, want a crash in writeToNilMap", err)
	}
	if !finished.Load() {
		t.Error("Wait ended before the other job did")
	}
}

func TestAPanicIsPrintedOnlyOnRequest(t *testing.T) {
	for value, wanted := range map[string]bool{"": false, "1": true} {
		t.Setenv("TOKAY_LOG_PANICS", value)
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		stderr := os.Stderr
		os.Stderr = writer
		_ = Catch(func() error {
			writeToNilMap()
			return nil
		})
		os.Stderr = stderr
		writer.Close()
		printed, _ := io.ReadAll(reader)
		reader.Close()
		if strings.Contains(string(printed), "writeToNilMap") != wanted {
			t.Errorf("with TOKAY_LOG_PANICS=%q, it printed %q", value, printed)
		}
	}
}
