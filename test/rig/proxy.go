//go:build linux

package rig

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// PhoneHost is the name under which a Browser reaches the Proxy.
const PhoneHost = "desk.test"

// nginx is not on an ordinary user's PATH in Debian.
const nginx = "/usr/sbin/nginx"

// All is left at nginx's defaults but where it keeps files, so the page must work with no help from the proxy.
const nginxConfig = `daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  access_log access.log;
  client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  server {
    listen 127.0.0.1:%d ssl;
    ssl_certificate keys.pem; ssl_certificate_key keys.pem;
    location / { proxy_pass http://127.0.0.1:%d; %s }
  }
}
`

type keys struct{ pem, pin string }

// proxyKeys makes a certificate that signs itself. None of these calls fails for a fresh key.
var proxyKeys = sync.OnceValue(func() keys {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{DNSNames: []string{PhoneHost}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour)}
	certificate, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	public, _ := x509.MarshalPKIXPublicKey(key.Public())
	pin := sha256.Sum256(public)
	return keys{
		pem: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})) + string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})),
		pin: base64.StdEncoding.EncodeToString(pin[:]),
	}
})

// Proxy is real nginx, which offers the page with TLS as a user's tunnel would.
type Proxy struct {
	*Process
	URL      string // web.url
	PagePort int    // web.port
	Log      string // the path of its access log
}

// Proxy sets web.port and web.url, and starts nginx. Each directive goes beside proxy_pass.
func (w *World) Proxy(directives string) Proxy {
	w.t.Helper()
	Need(w.t, nginx)
	folder, port, pagePort := w.mkdir(w.Root, "nginx"), w.FreePort(), w.FreePort()
	w.WriteFile(filepath.Join(folder, "keys.pem"), proxyKeys().pem)
	config := w.WriteFile(filepath.Join(folder, "nginx.conf"), fmt.Sprintf(nginxConfig, port, pagePort, directives))
	p := Proxy{w.Start(nginx, "-p", folder, "-c", config, "-e", "stderr"), fmt.Sprintf("https://%s:%d", PhoneHost, port), pagePort, filepath.Join(folder, "access.log")}
	w.Set("web.port", strconv.Itoa(pagePort))
	w.Set("web.url", p.URL)
	w.Until("nginx listens", func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(port))
		return err == nil && conn.Close() == nil
	})
	return p
}

// PairingLink runs `agentlight web pair` once the daemon serves the page. It needs control.enabled.
func (w *World) PairingLink() (link, code string) {
	w.t.Helper()
	w.Until("a device can be paired", func() bool {
		out, err := w.Try("agentlight", "web", "pair", "--json")
		link, code = gjson.Get(out, "url").Str, gjson.Get(out, "code").Str
		return err == nil
	})
	return link, code
}

// PairedPhone returns a new device that shows the live page.
func (b *Browser) PairedPhone() *Phone {
	b.w.t.Helper()
	p := b.Phone()
	link, _ := b.w.PairingLink()
	p.Open(link)
	p.Until("the page is live", func() bool {
		return p.Eval(`document.querySelector('#roll-up').checkVisibility() && !document.title.includes('?')`).Bool()
	})
	return p
}
