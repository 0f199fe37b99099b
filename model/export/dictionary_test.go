package export

import (
	"bytes"
	"testing"

	"tokay/model"
)

func TestADictionaryChangesNoByte(t *testing.T) {
	s, other := handMade(t), load(t, recordings+"firefox-157.json.gz").named()
	for name, libs := range map[string][]*model.LibNames{
		"its own names":        s.symbols,
		"a batch's names":      append(append([]*model.LibNames{nil}, other.symbols...), s.symbols...),
		"another build's only": other.symbols,
	} {
		for _, remove := range []Removal{{}, {URLs: true, Paths: true}} {
			if !bytes.Equal(s.export(t, Options{Remove: remove, Dictionary: NewDictionary(libs)}), s.export(t, Options{Remove: remove})) {
				t.Errorf("the export differs with a dictionary of %s, removing %+v", name, remove)
			}
		}
	}
}
