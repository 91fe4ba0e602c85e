//go:build !purego

package linear

import "golang.org/x/sys/cpu"

func hasKernels() bool { return cpu.X86.HasAVX2 }

func addScaled(dst []float64, values []float32, scale float64) {
	done := 0
	if hasKernels() {
		done = len(dst) &^ 3
		addScaledAVX(dst[:done], values[:done], scale)
	}
	addScaledGeneric(dst[done:], values[done:], scale)
}

// addScaledAVX takes a multiple of four.
//
//go:noescape
func addScaledAVX(dst []float64, values []float32, scale float64)
