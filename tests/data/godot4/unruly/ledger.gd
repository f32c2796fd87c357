extends Node

var tired := 0.0
var visits := []
