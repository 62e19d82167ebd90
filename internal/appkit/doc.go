// Package appkit calls macOS's frameworks without cgo. It looks up each class,
// selector and function before use, so that one which this macOS lacks gives an
// error instead of a crash. On other systems it is empty.
package appkit
