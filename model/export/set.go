package export

// set numbers distinct rows in the order of their first use.
type set[Row comparable] struct {
	rows  []Row
	index map[Row]int32
}

// reserve makes room in an empty set.
func (s *set[Row]) reserve(rows int) {
	s.rows, s.index = make([]Row, 0, rows), make(map[Row]int32, rows)
}

func (s *set[Row]) add(row Row) int32 {
	index, ok := s.index[row]
	if !ok {
		if s.index == nil {
			s.index = map[Row]int32{}
		}
		index = int32(len(s.rows))
		s.index[row] = index
		s.rows = append(s.rows, row)
	}
	return index
}

// once remembers what compute gave for each key.
func once[Key comparable, Value any](compute func(Key) Value) func(Key) Value {
	known := map[Key]Value{}
	return func(key Key) Value {
		value, ok := known[key]
		if !ok {
			value = compute(key)
			known[key] = value
		}
		return value
	}
}
