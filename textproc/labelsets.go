package textproc

// contrastOfSets multiplies each weight by a power of how far its term raises the chances of labels, where rows have several.
func (c *Counts) contrastOfSets(f Fitting, holding []uint32, weights []float32) {
	n, _ := c.subset(f.Rows)
	sizes, byLabel := c.termsByClass(f)
	sums, counts := make([]float64, len(weights)), make([]uint32, len(weights))
	for label, terms := range byLabel {
		share := float64(sizes[label]) / float64(n)
		for _, col := range countDistinct(terms, counts) {
			chance := (float64(counts[col]) + float64(priorMass*share)) / (float64(holding[col]) + priorMass)
			if chance > share {
				lift := (chance - share) / (1 - share)
				sums[col] += float64(lift * lift)
			}
			counts[col] = 0
		}
	}
	for col, sum := range sums {
		weights[col] *= float32(power(max(sum, leastContrast), f.Weighting.Contrast))
	}
}
