//go:build !(amd64 || arm64) || purego

package linear

import "example.com/kith/knn/vector"

func dot(weights []float32, row vector.Row, products []float32) { dotGeneric(weights, row, products) }

func update(weights []float32, row vector.Row, steps []float32) { updateGeneric(weights, row, steps) }

func prefetch(vector.Row, *float32) {}

func addScaled(dst []float64, values []float32, scale float64) { addScaledGeneric(dst, values, scale) }
