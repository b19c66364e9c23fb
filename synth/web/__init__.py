"""The web page. `app` hands each request to a `pool` of processes, where `answers` runs it."""
