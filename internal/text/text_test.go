package text

import (
	"testing"
	"time"
)

func TestCleanLeavesOneHarmlessLine(t *testing.T) {
	for in, want := range map[string]string{
		"api": "api", "a\x1b[2J\u009bb": "a[2Jb", "two\nlines": "two lines", "\u202egpj.exe": "gpj.exe",
		"bad\xffbyte": "bad\ufffdbyte", "日本語のとても長い名前です": "日本語のとても長い…", "0123456789": "0123456789",
	} {
		if got := Clean(in, 10); got != want {
			t.Errorf("Clean(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestSpanUsesTheLargestUnits(t *testing.T) {
	for d, want := range map[time.Duration]string{
		-time.Hour: "0s", 59 * time.Second: "59s", 119 * time.Second: "1m", 65 * time.Minute: "1h05m", 50 * time.Hour: "2d",
	} {
		if got := Span(d); got != want {
			t.Errorf("Span(%v) = %q, want %q", d, got, want)
		}
	}
}
