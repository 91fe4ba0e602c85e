package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const connections = 16

// A server is a kith serve that we started, on a free loopback port.
type server struct {
	cmd  *exec.Cmd
	addr string
}

var loopbackURL = regexp.MustCompile(`http://(127\.0\.0\.1:\d+)`)

func (b *bench) startServer(modelPath string) (*server, error) {
	said, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s := &server{cmd: exec.Command(b.path("kith"), "serve", modelPath, "--addr", "127.0.0.1:0")}
	s.cmd.Stdout, s.cmd.Stderr = w, w
	err = s.cmd.Start()
	w.Close()
	if err != nil {
		return nil, errors.Join(err, said.Close())
	}
	var all []string
	b.ok(said.SetReadDeadline(time.Now().Add(b.limit)))
	for lines := bufio.NewScanner(said); lines.Scan(); {
		all = append(all, lines.Text())
		if match := loopbackURL.FindStringSubmatch(lines.Text()); match != nil {
			s.addr = match[1]
			b.ok(said.SetReadDeadline(time.Time{}))
			go func() { // or its log would fill the pipe
				_, _ = io.Copy(io.Discard, said)
				said.Close()
			}()
			return s, nil
		}
	}
	s.stop()
	return nil, errors.Join(fmt.Errorf("kith serve gave no address: %s", strings.Join(all, " ")), said.Close())
}

func (s *server) stop() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
}

// memory reads VmRSS, the resident bytes, or VmHWM, their peak.
func (s *server) memory(field string) float64 {
	kib := procField(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid), field)
	return 1024 * parseFigure(strings.TrimSuffix(kib, "kB"))
}

// A request is ready for the wire. A client that did more for each would take
// the server's cores, and make all endpoints look equally fast.
type request []byte

func (s *server) get(path string) request {
	return fmt.Appendf(nil, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", path, s.addr)
}

func (s *server) post(path string, body any) request {
	data := must(json.Marshal(body))
	return fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
		path, s.addr, len(data), data)
}

func (s *server) classifyRequests(rows []example, batch int) (requests []request) {
	for chunk := range slices.Chunk(rows, batch) {
		requests = append(requests, s.post("/v1/classify", map[string]any{"texts": textsOf(chunk)}))
	}
	return requests
}

type connection struct {
	net.Conn
	answers *bufio.Reader
	body    bytes.Buffer // of the last answer
}

func (s *server) dial() (*connection, error) {
	conn, err := net.Dial("tcp", s.addr)
	if err != nil {
		return nil, err
	}
	return &connection{Conn: conn, answers: bufio.NewReader(conn)}, conn.SetDeadline(time.Now().Add(5 * time.Minute))
}

func (c *connection) send(r request) error {
	if _, err := c.Write(r); err != nil {
		return err
	}
	answer, err := http.ReadResponse(c.answers, nil)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	c.body.Reset()
	if _, err := c.body.ReadFrom(answer.Body); err != nil {
		return err
	}
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("kith serve answered %s: %s", answer.Status, &c.body)
	}
	return nil
}

// load sends the requests in turn, round and round, while more allows the next.
// Each connection waits for its answer, and the first error ends it all.
func (s *server) load(requests []request, more func(sent int) bool) (answered int, err error) {
	var next, done atomic.Int64
	var broken atomic.Bool
	var group errgroup.Group
	for range connections {
		group.Go(func() error {
			c, err := s.dial()
			if err != nil {
				return err
			}
			defer c.Close()
			for {
				i := int(next.Add(1)) - 1
				if broken.Load() || len(requests) == 0 || !more(i) {
					return nil
				}
				if err := c.send(requests[i%len(requests)]); err != nil {
					broken.Store(true)
					return err
				}
				done.Add(1)
			}
		})
	}
	err = group.Wait()
	return int(done.Load()), err
}

func lasting(d time.Duration) func(int) bool {
	end := time.Now().Add(d)
	return func(int) bool { return time.Now().Before(end) }
}
