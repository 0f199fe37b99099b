package analysis

// amount is the total weight, size and number of some samples. The count is needed because weights
// can sum to zero. The size is their duration, or their weight again if that is in bytes. Order and
// widths follow the size. Both are scaled to integers, whose running sums can be subtracted exactly.
type amount struct{ weight, size, count int64 }

func (a amount) plus(b amount) amount {
	return amount{a.weight + b.weight, a.size + b.size, a.count + b.count}
}

func (a amount) minus(b amount) amount {
	return amount{a.weight - b.weight, a.size - b.size, a.count - b.count}
}

// magnitude orders amounts, counting a loss in a difference profile like a gain.
func (a amount) magnitude() int64 { return max(a.size, -a.size) }

// amounts is a column of amounts. Since the speed of a pass is that of memory, it stores no weights while
// each sample weighs one unit, and no sizes while each equals its weight, as in evenly sampled threads.
type amounts struct {
	unit           int64
	counts         []int32
	weights, sizes []int64
}

func newAmounts(n int, unit int64) amounts { return amounts{unit: unit, counts: newSums[int32](n)} }

func (c *amounts) at(i int32) amount {
	count := int64(c.counts[i])
	weight := count * c.unit
	if c.weights != nil {
		weight = c.weights[i]
	}
	if c.sizes == nil {
		return amount{weight, weight, count}
	}
	return amount{weight, c.sizes[i], count}
}

func (c *amounts) add(i int32, a amount) {
	if a.size != a.weight {
		c.storeSizes()
	}
	if a.weight != a.count*c.unit {
		c.storeWeights()
	}
	c.counts[i] += int32(a.count)
	if c.weights != nil {
		c.weights[i] += a.weight
	}
	if c.sizes != nil {
		c.sizes[i] += a.size
	}
}

// addAll adds another column of the same length, which is not to be used afterwards.
func (c *amounts) addAll(other *amounts) {
	if c.sizes != nil || other.sizes != nil {
		c.storeSizes()
		other.storeSizes()
	}
	if c.weights != nil || other.weights != nil {
		c.storeWeights()
		other.storeWeights()
	}
	addColumn(c.counts, other.counts)
	addColumn(c.weights, other.weights)
	addColumn(c.sizes, other.sizes)
}

func (c *amounts) storeWeights() {
	if c.weights == nil {
		c.weights = c.copyWeights()
	}
}

func (c *amounts) storeSizes() {
	if c.sizes == nil {
		c.sizes = c.copyWeights()
	}
}

func (c *amounts) copyWeights() []int64 {
	weights := make([]int64, len(c.counts))
	if c.weights != nil {
		copy(weights, c.weights)
		return weights
	}
	for i, count := range c.counts {
		weights[i] = int64(count) * c.unit
	}
	return weights
}

func addColumn[T int32 | int64](sums, more []T) {
	for i, value := range more {
		sums[i] += value
	}
}

// sumsBefore returns, for each of some groups and the one past the last, the sum of the earlier groups' values.
// A value whose group is none is left out. A column that is not stored gives none.
func sumsBefore[T int32 | int64](values []T, groupOf []int32, groups int) []T {
	if values == nil {
		return nil
	}
	sums := newSums[T](groups + 1)
	for i, value := range values {
		sums[groupOf[i]+1] += value
	}
	sums[0] = 0 // It has taken the values that are left out.
	accumulate(sums)
	return sums
}

// accumulate turns a column into its running sums.
func accumulate[T int32 | int64](column []T) {
	sum := T(0)
	for i, value := range column {
		sum += value
		column[i] = sum
	}
}
