package parallel

import (
	"slices"
	"testing"
)

func TestMapKeepsOrder(t *testing.T) {
	got := Map(t.Context(), []int{1, 2, 3, 4, 5}, func(n int) int { return n * n })
	if want := []int{1, 4, 9, 16, 25}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	Each(t.Context(), make([]int, 100), func(int) { panic("broken") })
}
