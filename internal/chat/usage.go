package chat

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/sashabaranov/go-openai"

	"github.com/jevbench/jevbench/internal/price"
)

// gatewayUsage is what gateways add to the usage of OpenAI's API, and its client library drops.
type gatewayUsage struct {
	// Cost is in dollars.
	Cost       *float64 `json:"cost"`
	CacheRead  int      `json:"cache_read_input_tokens"`
	CacheWrite int      `json:"cache_creation_input_tokens"`
}

func readGatewayUsage(header http.Header, body []byte) gatewayUsage {
	var wire struct {
		Usage gatewayUsage `json:"usage"`
	}
	if json.Unmarshal(body, &wire) != nil {
		wire.Usage = gatewayUsage{}
	}
	usage := wire.Usage
	// LiteLLM's proxy gives the cost in a header. A cost of 0 there may only mean that it has no price for the model.
	if cost, err := strconv.ParseFloat(header.Get("X-Litellm-Response-Cost"), 64); err == nil && cost > 0 {
		usage.Cost = cmp.Or(usage.Cost, &cost)
	}
	if usage.Cost != nil && !price.IsAmount(*usage.Cost) {
		usage.Cost = nil
	}
	return usage
}

// countTokens returns all the tokens of a prompt and of its reply. Some servers leave
// cached tokens out of the first count, and some leave reasoning out of the second.
func countTokens(usage openai.Usage, extra gatewayUsage) (input, output int) {
	input = max(usage.PromptTokens, 0)
	cached := extra.CacheRead + extra.CacheWrite
	if details := usage.PromptTokensDetails; details != nil {
		cached = max(cached, details.CachedTokens)
	}
	if cached > input {
		input += cached
	}
	output = max(usage.CompletionTokens, 0)
	if input > 0 {
		output = max(output, usage.TotalTokens-input)
	}
	return input, output
}
