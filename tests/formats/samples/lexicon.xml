<mapping>
  <concept value="car"><wikiarticle title="Automobile" id="7"/><wikiarticle title="Wagon"/></concept>
  <concept value="cart"><wikiarticle title="Wagon"/></concept>
</mapping>
