// workload.hpp with Go's channels, for tiny jobs: channels go WORKLOAD...
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

func argument(index int) uint64 {
	number, err := strconv.ParseUint(os.Args[2+index], 10, 64)
	if err != nil {
		log.Fatal(err)
	}
	return number
}

func startAll(count uint64, run func(index uint64)) *sync.WaitGroup {
	var group sync.WaitGroup
	group.Add(int(count))
	for index := uint64(0); index < count; index++ {
		go func(index uint64) {
			defer group.Done()
			run(index)
		}(index)
	}
	return &group
}

func main() {
	if len(os.Args) != 9 || argument(5) != 0 || argument(6) != 0 {
		log.Fatal("Run this through: make bench")
	}
	count, producers, workers, capacity := argument(0), argument(1), argument(2), argument(3)
	returnsResults := argument(4) != 0

	start := time.Now()
	jobs := make(chan uint64, capacity)
	results := make(chan uint64, capacity)
	var checksum uint64
	reading := startAll(1, func(uint64) {
		var sum uint64
		for output := range results {
			sum += output
		}
		atomic.AddUint64(&checksum, sum)
	})
	working := startAll(workers, func(uint64) {
		var sum uint64
		for job := range jobs {
			if returnsResults {
				results <- job * job
			} else {
				sum += job * job
			}
		}
		atomic.AddUint64(&checksum, sum)
	})
	startAll(producers, func(index uint64) {
		for job := index + 1; job <= count; job += producers {
			jobs <- job
		}
	}).Wait()
	close(jobs)
	working.Wait()
	close(results)
	reading.Wait()
	fmt.Println(time.Since(start).Nanoseconds(), checksum)
}
