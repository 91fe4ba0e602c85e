package config

import (
	"testing"
	"time"
)

func TestServerSettingsComeFromVariablesAndAreChecked(t *testing.T) {
	t.Setenv("KITH_TOKEN", "0123")
	t.Setenv("KITH_TIMEOUT", "2m")
	c := New()
	if err := c.Load(Serving); err != nil || c.Server != (Server{Token: "0123", Timeout: 2 * time.Minute}) {
		t.Errorf("got %+v, %v", c.Server, err)
	}
	for name, value := range map[string]string{"max-body": "0", "max-batch": "-1", "max-upload": "2000000000", "timeout": "0s"} {
		c := New()
		if err := c.Flags(Serving).Set(name, value); err != nil {
			t.Fatal(err)
		}
		if c.Load(Serving) == nil {
			t.Errorf("--%s %s was accepted", name, value)
		}
	}
}
