name: Echo
type: scoring
validation: custom score
