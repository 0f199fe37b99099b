package gecko

import "tokay/model"

// counter is one element of "counters", before it is interpreted.
type counter struct {
	model.Counter
	mainThread float64 // in a processed profile
	samples    table
}

func (d *decoder) counter() counter {
	c := counter{mainThread: null}
	for key := range d.members() {
		switch key {
		case "name":
			c.Name = d.text()
		case "category":
			c.Category = d.text()
		case "description":
			c.Description = d.text()
		case "pid":
			c.PID = d.text()
		case "mainThreadIndex":
			c.mainThread = d.float()
		case "display":
			c.Display = d.object()
		case "color":
			c.Color = d.text()
		case "samples":
			c.samples = d.table("counter", nil)
		case "sample_groups", "sampleGroups":
			d.sampleGroups(&c)
		}
	}
	return c
}

// sampleGroups finds an older counter's table, in its only group or the first of a list.
func (d *decoder) sampleGroups(c *counter) {
	if d.peek() == '[' {
		for group := range d.elements() {
			if group == 0 {
				d.sampleGroups(c)
			}
		}
		return
	}
	for key := range d.members() {
		if key == "samples" {
			c.samples = d.table("counter", nil)
		}
	}
}

func (b *builder) addCounter(c *counter, mainThread int, clock clock) {
	if c.samples.rows == 0 {
		return
	}
	out := c.Counter
	out.MainThread = mainThread
	if out.PID == "" {
		out.PID = b.profile.Threads[mainThread].PID
	}
	out.Time = b.times(&c.samples, clock)
	out.Count = b.fullColumn(&c.samples, "count", 0)
	out.Operations = b.optionalNumbers(&c.samples, "number", 0)
	b.out.AddCounter(out)
}
