package hookconfig

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// valueRule is what an agent demands of one key of a hook's table. The value is text, unless Between is set.
type valueRule struct {
	Required bool      `json:"required"` // it must be there, and not empty
	OneOf    []string  `json:"one_of"`
	Between  []float64 `json:"between"` // the least and the greatest whole number
}

// unmet returns what the value would have to be, or "" if it is fine. A missing value is nil.
func (r valueRule) unmet(value any) string {
	text, isText := value.(string)
	switch {
	case value == nil && !r.Required:
	case r.Between != nil:
		if n, isNumber := asNumber(value); !isNumber || n != math.Trunc(n) || n < r.Between[0] || n > r.Between[1] {
			return fmt.Sprintf("a whole number from %v to %v", r.Between[0], r.Between[1])
		}
	case r.OneOf != nil && !slices.Contains(r.OneOf, text):
		return "one of " + strings.Join(r.OneOf, ", ")
	case r.Required && text == "":
		return "a string that is not empty"
	case !isText:
		return "a string"
	}
	return ""
}

func asNumber(value any) (float64, bool) {
	if n, isWhole := value.(int64); isWhole {
		return float64(n), true
	}
	n, isFloat := value.(float64)
	return n, isFloat
}
