package flux

import "testing"

func TestLimitIsThatOfTheManual(t *testing.T) {
	if MaxGrowth != 32<<20 {
		t.Errorf("variables may add %d bytes", MaxGrowth)
	}
}
