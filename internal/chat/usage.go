package chat

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/price"
)

// gatewayUsage is what gateways add to the usage of OpenAI's API, and its client library drops.
type gatewayUsage struct {
	// Cost is in dollars.
	Cost       *float64 `json:"cost"`
	CacheRead  int      `json:"cache_read_input_tokens"`
	CacheWrite int      `json:"cache_creation_input_tokens"`
}

type gatewayUsageKey struct{}

// withGatewayUsage returns a context under which a [usageReader] fills in usage.
func withGatewayUsage(ctx context.Context, usage *gatewayUsage) context.Context {
	return context.WithValue(ctx, gatewayUsageKey{}, usage)
}

// A usageReader is an HTTP client that takes the [gatewayUsage] from each response.
type usageReader struct{ client *http.Client }

func (u usageReader) Do(request *http.Request) (*http.Response, error) {
	response, err := u.client.Do(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	if usage, wanted := request.Context().Value(gatewayUsageKey{}).(*gatewayUsage); wanted {
		*usage = readGatewayUsage(response.Header, body)
	}
	return response, nil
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
