package watch

import "container/heap"

// Due is an item that can say whether it falls due before another.
type Due[T any] interface {
	comparable
	Before(other T) bool
}

// Queue keeps items in the order in which they fall due. Remove an item before
// changing what Before compares.
type Queue[T Due[T]] struct {
	items []T
	slots map[T]int
}

// Len is the number of items.
func (q *Queue[T]) Len() int { return len(q.items) }

// First returns the soonest item of a queue that is not empty.
func (q *Queue[T]) First() T { return q.items[0] }

// Put adds an item that is not in the queue.
func (q *Queue[T]) Put(item T) {
	if q.slots == nil {
		q.slots = map[T]int{}
	}
	heap.Push(queueHeap[T]{q}, item)
}

// Remove takes the item out, if it is in the queue.
func (q *Queue[T]) Remove(item T) {
	if slot, ok := q.slots[item]; ok {
		heap.Remove(queueHeap[T]{q}, slot)
	}
}

type queueHeap[T Due[T]] struct{ *Queue[T] }

func (h queueHeap[T]) Less(i, j int) bool { return h.items[i].Before(h.items[j]) }

func (h queueHeap[T]) Swap(i, j int) {
	h.items[i], h.items[j] = h.items[j], h.items[i]
	h.slots[h.items[i]], h.slots[h.items[j]] = i, j
}

func (h queueHeap[T]) Push(x any) {
	item, _ := x.(T)
	h.slots[item], h.items = len(h.items), append(h.items, item)
}

func (h queueHeap[T]) Pop() any {
	last := len(h.items) - 1
	delete(h.slots, h.items[last])
	clear(h.items[last:])
	h.items = h.items[:last]
	return nil
}
