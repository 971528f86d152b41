"""Each module here lists its `JOBS`. The peers import these modules too, so imports are local."""
