package shell

import "testing"

func TestQuote(t *testing.T) {
	for text, want := range map[string]string{
		"deployment/web": "deployment/web",
		"":               "''",
		"a b":            "'a b'",
		"$(touch x)":     "'$(touch x)'",
		"it's":           `'it'\''s'`,
	} {
		if got := Quote(text); got != want {
			t.Errorf("Quote(%q) = %s, want %s", text, got, want)
		}
	}
}
