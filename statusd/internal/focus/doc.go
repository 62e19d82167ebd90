// Package focus knows whether the user is looking at a session, and which session
// a jump goes to.
package focus
