// Package com calls Windows' COM interfaces. Only helper processes use it, since a wrong slot ends
// the process. A helper is short-lived or makes few objects, so it releases only what each notification makes.
package com
