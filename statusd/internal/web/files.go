package web

import (
	"net/http"
	"strings"

	"agentlight/assets"
	"agentlight/internal/i18n"
)

// serveFiles offers what is the same for every user, and so tells a stranger nothing.
func serveFiles(mux *http.ServeMux) {
	// Types are named here, since Go would take them from the system, and Windows often calls a script plain text.
	types := map[string]string{
		"html": "text/html; charset=utf-8", "css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8",
		"webmanifest": "application/manifest+json", "png": "image/png", "ttf": "font/ttf",
	}
	for name, read := range assets.PageFiles() {
		kind := name[strings.LastIndexByte(name, '.')+1:]
		mux.HandleFunc("GET /"+strings.Replace(name, "index.html", "{$}", 1), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", types[kind])
			if kind == "ttf" || kind == "png" {
				w.Header().Set("Cache-Control", "max-age=86400")
			}
			_, _ = w.Write(read())
		})
	}
	mux.HandleFunc("GET /words", func(w http.ResponseWriter, r *http.Request) {
		words := wordsFor(r)
		replyWith(w, http.StatusOK, map[string]any{"language": words.Language, "phrases": words.All()})
	})
}

// wordsFor speaks the browser's language, which need not be the desk's. Browsers list theirs in the order of preference.
func wordsFor(r *http.Request) i18n.Catalogue {
	const most = 32
	tags := strings.SplitN(r.Header.Get("Accept-Language"), ",", most)
	for i, tag := range tags {
		tags[i], _, _ = strings.Cut(strings.TrimSpace(tag), ";")
	}
	return i18n.For(assets.Words, tags...)
}
