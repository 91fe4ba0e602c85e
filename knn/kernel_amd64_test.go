//go:build !purego

package knn

import "testing"

func TestTheNarrowerKernelsToo(t *testing.T) {
	if !hasAVX512 {
		return // the other tests ran them
	}
	hasAVX512 = false
	t.Cleanup(func() { hasAVX512 = true })
	t.Run("columns", TestAddColumnsMatchesTheGenericOne)
	t.Run("finish", TestFinishMatchesTheGenericOne)
	t.Run("search", TestInvertedFindsWhatAScanFinds)
}
