package scripts

import (
	"net/url"
	"testing"
)

func TestARedirectNeverLeavesHTTPS(t *testing.T) {
	plain := &url.URL{Scheme: "http", Host: "shop.test"}
	encrypted := &url.URL{Scheme: "https", Host: "shop.test"}
	hosts := []string{"shop.test"}
	if checkRedirect(encrypted, plain, 1, hosts) == nil {
		t.Error("a redirect from HTTPS to HTTP was followed")
	}
	if err := checkRedirect(plain, encrypted, 1, hosts); err != nil {
		t.Errorf("a redirect from HTTP to HTTPS was refused: %v", err)
	}
}
