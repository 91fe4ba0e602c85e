//go:build !purego

package bounds

import (
	_ "embed"
	"slices"
)

// The build cache does not see a header in another folder. This rebuilds its users when it changes.
//
//go:embed macros_arm64.h
var _ string

func scan(numbers []uint32, mask *Mask) (least, greatest uint32) {
	const step = 16
	whole := len(numbers) / step * step
	if whole == 0 {
		return scanGeneric(numbers, mask)
	}
	var lows, highs [4]uint32
	scanNEON(numbers[:whole], mask, &lows, &highs)
	least, greatest = scanGeneric(numbers[whole:], mask)
	return min(least, slices.Min(lows[:])), max(greatest, slices.Max(highs[:]))
}

// scanNEON gives the bounds of each lane. It takes one or more runs of 16 numbers.
//
//go:noescape
func scanNEON(numbers []uint32, mask *Mask, lows, highs *[4]uint32)
