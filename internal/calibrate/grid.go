package calibrate

import "github.com/jevbench/jevbench/internal/prune"

// levels is the number of thresholds that are tried for each question: every hundredth from 0 to 1.
const levels = 101

func thresholdAt(level int) float64 { return float64(level) / (levels - 1) }

// levelOf returns the highest level that a score passes.
func levelOf(score float64) int {
	level := min(int(score*(levels-1))+1, levels-1)
	for level > 0 && score < thresholdAt(level) {
		level--
	}
	return level
}

// A cell is a pair of thresholds: the level for results times levels, plus that for calls.
type cell int

const cells = levels * levels

func cellAt(result, call int) cell { return cell(result*levels + call) }

func (c cell) thresholds() prune.Thresholds {
	return prune.Thresholds{Call: thresholdAt(int(c) % levels), Result: thresholdAt(int(c) / levels)}
}

// A grid holds, for each pair of thresholds, how much of something is removed. What is removed at one pair is also removed
// at all higher ones. So each amount is noted only at its lowest pair, and [grid.total] then takes running sums.
type grid [cells]int

// from notes an amount that is removed at these levels and at all higher ones.
func (g *grid) from(result, call, amount int) {
	if result < levels && call < levels {
		g[cellAt(result, call)] += amount
	}
}

// total turns what was noted into the sum at each cell.
func (g *grid) total() {
	var above [levels]int
	for result := range levels {
		row := g[result*levels:][:levels]
		sum := 0
		for call, amount := range row {
			sum += amount
			above[call] += sum
			row[call] = above[call]
		}
	}
}

// firstFailed returns the lowest levels at which a call's result, and the call itself, no longer pass.
func (c *Call) firstFailed() (result, call int) {
	return levelOf(c.KeepResult) + 1, levelOf(c.KeepCall) + 1
}

// noteRemoved notes the characters that are removed.
func (g *grid) noteRemoved(c *Case) {
	for i := range c.Calls {
		call := &c.Calls[i]
		result, itself := call.firstFailed()
		g.from(result, 0, call.WholeChars-call.CutChars)
		g.from(result, itself, call.CutChars)
	}
}

// noteLost notes the facts that are lost. A fact stays while any call holds it, whole or cut.
func (g *grid) noteLost(c *Case) {
	lostFrom := make([]struct{ result, call int }, c.Exposed)
	for _, h := range c.Holdings {
		from := &lostFrom[h.Fact]
		result, itself := c.Calls[h.Call].firstFailed()
		from.result = max(from.result, result)
		if h.WhenCut {
			from.call = max(from.call, itself)
		}
	}
	for _, from := range lostFrom {
		g.from(from.result, from.call, 1)
	}
}

// noteUnsteady notes a call wherever Jev's noise could change its action.
func (g *grid) noteUnsteady(c *Call) {
	result, itself := c.firstFailed()
	// No score is under a threshold of 0.
	resultFrom := max(result-noiseLevels, 1)
	callFrom := max(itself-noiseLevels, 1)
	g.from(resultFrom, 0, 1)
	g.from(result+noiseLevels, 0, -1)
	g.from(result+noiseLevels, callFrom, 1)
	g.from(result+noiseLevels, itself+noiseLevels, -1)
}

// noiseLevels is how many hundredths a score commonly moves when Jev is asked again.
// Published repeats have a standard deviation of about 0.012.
const noiseLevels = 2
