package htmltext

import "testing"

func TestEntity(t *testing.T) {
	for reference, want := range map[string]string{"&eacute;": "é", "&#233;": "é", "&semi;": ";", "&notes;": "", "&unknown;": ""} {
		if text, known := Entity(reference); known != (want != "") || known && text != want || !known && text != reference {
			t.Errorf("%s: got %q, %t", reference, text, known)
		}
	}
}
