//go:build !purego

package knn

import "golang.org/x/sys/cpu"

func hasDenseKernels() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

func boxGap(point []float64, box []float32) float64 {
	if !hasDenseKernels() {
		return boxGapGeneric(point, box)
	}
	return boxGapAVX2(&point[0], &box[0], len(point))
}

func quantize(point []float64, centre []float32, levels, finest float64, pairs []uint32) (c coding) {
	if !hasDenseKernels() {
		return quantizeGeneric(point, centre, levels, finest, pairs)
	}
	quantizeAVX2(&point[0], &centre[0], len(point), levels*levels, chunkLength*chunkLength, finest, &pairs[0], &c)
	return c
}

func (s *blockScan) next(from int) (block int, rows uint64) {
	if !hasDenseKernels() {
		return s.nextGeneric(from)
	}
	return nextBlockAVX2(s, from)
}

//go:noescape
func boxGapAVX2(point *float64, box *float32, n int) float64

//go:noescape
func quantizeAVX2(point *float64, centre *float32, n int, levels2, chunkLength2, finest float64, pairs *uint32, c *coding)

//go:noescape
func nextBlockAVX2(s *blockScan, from int) (block int, rows uint64)
