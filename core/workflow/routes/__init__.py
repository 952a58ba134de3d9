"""The ways in which a report is drafted. All of them end in `core.workflow.finish`."""
