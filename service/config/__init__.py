"""What the operator sets: settings, apps, groups and labelled image sets."""
