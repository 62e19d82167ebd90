package hookconfig

import (
	"bytes"

	"agentlight/hookinstaller/internal/jsonedit"
	"agentlight/internal/files"
)

// place is where one of our commands stands in a document.
type place struct {
	list    jsonedit.Node // the event's array
	parent  jsonedit.Node // the array that loses an element when the command goes
	element jsonedit.Node // that element: the handler, or a group that holds nothing else
	handler jsonedit.Node
	command jsonedit.Node
	entry   Entry
}

// places knows our entries by their command, so they survive any reformatting.
func (f hookFile) places(doc *jsonedit.Doc) []place {
	var found []place
	for _, list := range doc.At(f.Section).Children() {
		if !list.IsArray() {
			continue
		}
		groups := list.Children()
		for g, element := range groups {
			handlers := []jsonedit.Node{element}
			if inner := element.Member("hooks"); inner.IsArray() {
				handlers = inner.Children()
			}
			for h, handler := range handlers {
				command, ours := f.commandOf(handler)
				if !ours {
					continue
				}
				p := place{list: list, parent: list, element: element, handler: handler, command: command, entry: Entry{
					Event: list.Key, Command: command.Str, Hook: hookIn(command.Str, f.agent.Name),
					Group: g, Handler: h, Raw: handler.Raw, Shifts: g < len(groups)-1, Async: handler.Member("async").Bool(),
				}}
				if len(handlers) > 1 {
					p.parent, p.element, p.entry.Shifts = element.Member("hooks"), handler, h < len(handlers)-1
				}
				found = append(found, p)
			}
		}
	}
	return found
}

func (f hookFile) commandOf(handler jsonedit.Node) (jsonedit.Node, bool) {
	for _, key := range []string{"command", "bash", "powershell"} {
		if command := handler.Member(key); Ours(command.Str, f.agent.Name) {
			return command, true
		}
	}
	return jsonedit.Node{}, false
}

func (f hookFile) Entries(data []byte) ([]Entry, error) {
	doc, err := f.parse(data)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, p := range f.places(doc) {
		entries = append(entries, p.entry)
	}
	return entries, nil
}

func (f hookFile) Strip(now files.Content, original *files.Content) (files.Content, error) {
	// Our entries should come out even of a file that has gained a BOM or a comment.
	doc, err := jsonedit.Parse(now.Data, lenient)
	if err != nil || len(f.places(doc)) == 0 {
		return now, err
	}
	if original == nil && f.Own {
		original = &files.Content{}
	}
	before := parseOriginal(original)
	if err := f.removeAll(doc, before, func(place, []place) bool { return true }); err != nil {
		return now, err
	}
	if section := doc.At(f.Section); doc.Bare(section) && !had(before, f.Section) {
		err = doc.Remove(doc.Root(), section)
	}
	if version := doc.At("version"); err == nil && version.Raw == "1" && f.versionIsOurs(doc, before) {
		err = doc.Remove(doc.Root(), version)
	}
	if original != nil && len(bytes.TrimSpace(original.Data)) == 0 && string(bytes.TrimSpace(doc.Bytes())) == "{}" {
		return *original, err
	}
	return files.Content{Data: doc.Bytes(), Exists: true}, err
}

// versionIsOurs is false with no record of the original, and once the user has
// put their first hooks into the file, which need it.
func (f hookFile) versionIsOurs(doc, before *jsonedit.Doc) bool {
	if !f.Versioned || before == nil || had(before, "version") {
		return false
	}
	return len(doc.At(f.Section).Children()) == 0 || len(before.At(f.Section).Children()) > 0
}

// removeAll takes out the entries that doomed picks, and the lists that this empties.
func (f hookFile) removeAll(doc, before *jsonedit.Doc, doomed func(p place, earlier []place) bool) error {
	places := f.places(doc)
	for i := len(places) - 1; i >= 0; i-- {
		if !doomed(places[i], places[:i]) {
			continue
		}
		event := places[i].list.Key
		err := doc.Remove(places[i].parent, places[i].element)
		if list := doc.At(f.Section, event); err == nil && doc.Bare(list) && !had(before, f.Section, event) {
			err = doc.Remove(doc.At(f.Section), list)
		}
		if err != nil {
			return err
		}
		places = f.places(doc) // the offsets have moved
	}
	return nil
}

var lenient = jsonedit.Syntax{BOM: true, Comments: true}

// parseOriginal returns nil for an original that is unknown or unusable.
func parseOriginal(original *files.Content) *jsonedit.Doc {
	if original == nil {
		return nil
	}
	doc, _ := jsonedit.Parse(original.Data, lenient)
	return doc
}

func had(before *jsonedit.Doc, names ...string) bool {
	return before != nil && before.At(names...).Exists()
}

// settings reads a JSON file of an agent's for Inspect. A broken one is empty.
func settings(data []byte) jsonedit.Node {
	doc, err := jsonedit.Parse(data, lenient)
	if err != nil {
		return jsonedit.Node{}
	}
	return doc.Root()
}
