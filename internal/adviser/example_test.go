package adviser

import "fmt"

// The fuller the context, the lower the score that earns a hint to compact.
func ExampleProfile_Qualifies() {
	profile := defaultProfile()
	judgement := Judgement{Finished: 0.8, HandsOn: 0.9}
	fmt.Printf("score %.2f\n", profile.Score(judgement))
	for _, tokens := range []int{40_000, 180_000} {
		usage := Usage(tokens, 200_000, 0)
		fmt.Printf("%.0f%% full: floor %.2f, hint %t\n", 100*usage, profile.floor(usage), profile.Qualifies(judgement, usage))
	}
	// Output:
	// score 0.76
	// 20% full: floor 0.85, hint false
	// 90% full: floor 0.50, hint true
}
