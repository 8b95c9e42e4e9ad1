package pick

type offer struct {
	block int
	worth float32
}

// A queue is a heap with the best offer first, and of equals the newest.
type queue []offer

func (q *queue) Len() int      { return len(*q) }
func (q *queue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue) Push(x any)    { *q = append(*q, x.(offer)) }

func (q *queue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return a.worth > b.worth || a.worth == b.worth && a.block > b.block
}

// Pop returns nothing, since the caller has read the offer already.
func (q *queue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}
