//go:build !darwin && !windows

package trayicon

import (
	"slices"
	"sync"
	"testing"

	"fyne.io/systray"
)

func TestOnlyAnEntryThatIsOfferedTakesAClick(t *testing.T) {
	defer systray.ResetMenu()
	clicked := make(chan int, 4)
	click := func(n int) func() { return func() { clicked <- n } }
	var m menu
	m.set([]Entry{{Click: click(0), Disabled: true}, {Hidden: true, Entries: []Entry{{Click: click(1)}}}, {Separator: true}, {Click: click(2)}})
	var takes []bool
	for _, leaf := range []*node{m[0], m[1].children[0], m[3]} {
		takes = append(takes, *leaf.click.Load() != nil)
		leaf.item.ClickedCh <- struct{}{}
	}
	if got := <-clicked; got != 2 || !slices.Equal(takes, []bool{false, false, true}) {
		t.Errorf("entry %d ran, and these take a click: %v", got, takes)
	}
}

func TestNoneOfManyClicksAtOnceIsLost(t *testing.T) {
	defer systray.ResetMenu()
	var ran sync.WaitGroup
	var m menu
	m.set(slices.Repeat([]Entry{{Click: ran.Done}}, 50))
	for i, leaf := range m {
		ran.Add(1)
		select { // as systray hands a click over
		case leaf.item.ClickedCh <- struct{}{}:
		default:
			t.Fatalf("the click on entry %d was dropped", i)
		}
	}
	ran.Wait()
}
