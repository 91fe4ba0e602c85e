//go:build !purego

package textproc

import "golang.org/x/sys/cpu"

// Ranking takes quadratic time, and this is about where the radix sort overtakes it.
const mostRanked = 160

func sortShort(ids []uint32) bool {
	if !cpu.X86.HasAVX2 || len(ids) > mostRanked {
		return sortShortGeneric(ids)
	}
	if len(ids) > 1 {
		rankSort(ids)
	}
	return true
}

// rankSort sorts from 1 to mostRanked ids, with AVX2.
//
//go:noescape
func rankSort(ids []uint32)
