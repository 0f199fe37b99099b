// Package intern gives each distinct item of a list one index.
package intern

// Index returns the index that key has among items, and appends item if it has none.
func Index[K comparable, ID ~int32, T any](ids map[K]ID, key K, items *[]T, item T) ID {
	id, found := ids[key]
	if !found {
		id = ID(len(*items))
		ids[key] = id
		*items = append(*items, item)
	}
	return id
}
