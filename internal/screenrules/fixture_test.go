package screenrules

import (
	"bytes"
	"testing"
)

func TestFixtureHeaders(t *testing.T) {
	for file, want := range map[string]Fixture{
		"plain\n#! alt=true\n": {Screen: Screen{Text: "plain\n#! alt=true\n"}},
		"\ufeff#! expect state=IDLE rule=none\r\n#! title=✳ a=b\r\n#! new=1\r\n#! alt=true\r\n#! source=recorded\r\n\r\n> x\r\n": {
			Screen: Screen{Text: "\n> x\n", Title: "✳ a=b", Alt: true}, State: Idle, Rule: NoRule, Source: "recorded",
		},
		"#! alt=false\n#!\n#! title=on the screen\n": {Screen: Screen{Text: "#! title=on the screen\n"}},
	} {
		if got, err := ParseFixture("f.txt", []byte(file)); err != nil || got != want {
			t.Errorf("%q: got %+v, %v", file, got, err)
		}
	}
	const want = `f.txt:2: alt is "maybe"; use true or false`
	if _, err := ParseFixture("f.txt", []byte("#! title=x\n#! alt=maybe\n")); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestFixtureKeepsTheScreenOutOfItsHeaders(t *testing.T) {
	f := Fixture{Screen: Screen{Text: "#!/bin/sh  \n\n\n", Title: "a\n#! alt=true"}, State: Working}
	const want = "#! expect state=WORKING rule=none\n#! alt=false\n#! title=a #! alt=true\n#!\n#!/bin/sh\n"
	if got := string(f.Bytes()); got != want {
		t.Errorf("got %q", got)
	}
}

func FuzzFixture(f *testing.F) {
	f.Add([]byte("#! expect state=IDLE rule=r\n#! title=t\n#! alt=1\n#!\n#! x\r\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := ParseFixture("f.txt", data)
		if err != nil {
			return
		}
		second, err := ParseFixture("f.txt", first.Bytes())
		if err != nil || !bytes.Equal(first.Bytes(), second.Bytes()) {
			t.Errorf("%q came back as %q, %v", first.Bytes(), second.Bytes(), err)
		}
	})
}
