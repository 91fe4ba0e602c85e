//go:build !purego

package linear

func hasKernels() bool { return true } // every arm64 has NEON

func addScaled(dst []float64, values []float32, scale float64) { addScaledGeneric(dst, values, scale) }
