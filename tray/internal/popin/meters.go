package popin

import (
	"strconv"

	"agentlight/internal/draw"
)

// Meter is how much of one usage limit is used.
type Meter struct {
	Name    string
	Percent float64
}

const (
	meterHeight = 20
	meterRows   = 2 // the menu has those that do not fit
)

// meterFoot is the meters as they stand at the foot of the list.
type meterFoot struct {
	cells  []meterCell
	height float64
}

type meterCell struct {
	name, value TextLine
	percent     float64
	at          draw.Point
}

func (r Renderer) setMeters(meters []Meter, width float64) (foot meterFoot) {
	style, at := TextStyle{Size: 11.5, Tabular: true}, draw.Point{X: sidePad + 2, Y: listPad + meterHeight/2}
	for _, m := range meters {
		cell := meterCell{name: r.Setter.Set(m.Name, style, width/3), value: r.Setter.Set(strconv.Itoa(int(m.Percent))+"%", style, 40), percent: m.Percent}
		needs := cell.name.Width + gaugeWidth + cell.value.Width + 12
		if at.X+needs > width-sidePad {
			at = draw.Point{X: sidePad + 2, Y: at.Y + meterHeight}
		}
		if at.Y > listPad+meterRows*meterHeight {
			break
		}
		cell.at, at.X = at, at.X+needs+columnGap+4
		foot.cells, foot.height = append(foot.cells, cell), cell.at.Y+meterHeight/2+listPad+1
	}
	return foot
}

func (r Renderer) drawMeters(sheet Sheet, foot meterFoot) {
	top := sheet.height - foot.height
	if len(foot.cells) > 0 {
		drawDivider(sheet, top)
	}
	for _, cell := range foot.cells {
		x, y := cell.at.X, top+cell.at.Y
		cell.name.Draw(sheet.canvas, x, y, draw.Quiet)
		x += cell.name.Width + 6
		drawGauge(sheet.canvas, draw.Rect{X: x, Y: y - 2, W: gaugeWidth, H: 4}, cell.percent)
		cell.value.Draw(sheet.canvas, x+gaugeWidth+6, y, draw.Quiet)
	}
}
