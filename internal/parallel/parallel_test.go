package parallel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
)

func TestForCoversEachItemOnce(t *testing.T) {
	for _, n := range []int{0, 1, 7, 8, 1001} {
		visits := make([]int, n)
		err := For(t.Context(), n, 8, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				visits[i]++
			}
		})
		if err != nil || !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d items: %v, %v", n, visits, err)
		}
	}
}

func TestEachGivesTheFirstError(t *testing.T) {
	err := Each(t.Context(), 50, func(i int) error {
		if i%20 == 19 {
			return fmt.Errorf("task %d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "task 19" {
		t.Errorf("got %v", err)
	}
}

func TestCancellingStopsTheLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := For(ctx, 1e6, 1, func(lo, _ int) {
		if cancel(); lo > 1000 {
			t.Error("it went on")
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "oops" {
			t.Errorf("recovered %v", cause)
		}
	}()
	_ = For(t.Context(), 100, 1, func(int, int) { panic("oops") })
}
